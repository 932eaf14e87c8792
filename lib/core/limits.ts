/** Chosen together, so that a record fits DynamoDB's 400 KB and a reply Lambda's 6 MB. */
export const limits = {
  questionBytes: 32 * 1024,
  answerBytes: 64 * 1024,
  policies: 100,
  policyBytes: 1024 * 1024,
  answersPerTicket: 1000,
  citations: 32,
  holdReasons: 32,
  /** Each is compared with every policy figure, so an answer with more is held unread. */
  figures: 200,
  pageItems: 100,
  /** Of a list page or a diff. Lambda escapes the JSON once more, which can double it. */
  replyBytes: 2 * 1024 * 1024,
  requestBytes: 4 * 1024 * 1024,
  evidenceBytes: 16 * 1024 * 1024,
  importBatch: 25,
  previewCalls: 400,
} as const;
