import { createHash } from 'node:crypto';
import { Reply } from './reply.ts';

/** Serves a page that is one file. Only its own script and styles may run, and it may call only its origin. */
export function pageReply(html: string): Reply {
  const hashOf = (tag: string): string => {
    const inside = html.slice(html.indexOf('>', html.indexOf(`<${tag}`)) + 1, html.indexOf(`</${tag}>`));
    return `'sha256-${createHash('sha256').update(inside).digest('base64')}'`;
  };
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf('script')}`,
    `style-src ${hashOf('style')}`,
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  const headers = { 'content-security-policy': policy.join('; '), 'referrer-policy': 'no-referrer' };
  return new Reply(200, { 'content-type': 'text/html; charset=utf-8', ...headers }, html);
}
