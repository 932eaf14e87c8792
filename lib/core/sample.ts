/** A question that the sample policies answer. */
export const firstQuestion = 'I bought headphones 20 days ago. Can I still get a refund?';
