// Keeps a model's reasoning out of what it says to the customer.
const opening = '<think>';
const closing = '</think>';

/** Reasoning comes first, and at times only its closing tag is in the text. An unclosed one leaves nothing. */
export function withoutReasoning(text: string): string {
  const end = text.lastIndexOf(closing);
  const rest = end < 0 ? text : text.slice(end + closing.length);
  return rest.includes(opening) ? '' : rest.trim();
}

/** Passes text on as it comes, except that between think tags, and a tail that may be the start of one. */
export function draftFilter(onDraft: (text: string) => void): (text: string) => void {
  let pending = '';
  let reasoning = false;
  let started = false;
  const emit = (text: string): void => {
    const shown = started ? text : text.trimStart();
    if (reasoning || !shown) return;
    started = true;
    onDraft(shown);
  };
  return (text) => {
    const parts = (pending + text).split(/(<\/?think>)/);
    const last = parts.pop() as string;
    for (const part of parts) {
      if (part === opening || part === closing) reasoning = part === opening;
      else emit(part);
    }
    const tail = last.slice(last.lastIndexOf('<'));
    pending = tail && (opening.startsWith(tail) || closing.startsWith(tail)) ? tail : '';
    emit(last.slice(0, last.length - pending.length));
  };
}
