// Each view's address is in the fragment, so the page is one route under any stage path.
import { useEffect, useState } from 'preact/hooks';

export interface Address {
  path: string[];
  query: Record<string, string | undefined>;
}

export function href(path: string[], query: Address['query'] = {}): string {
  const search = new URLSearchParams(
    Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]),
  );
  const segments = path.map((segment) => encodeURIComponent(segment).replace('%40', '@'));
  return `#/${segments.join('/')}${search.size ? `?${search}` : ''}`;
}

export function go(path: string[], query?: Address['query']): void {
  location.hash = href(path, query);
}

function current(): Address {
  const [path = '', search] = (location.hash.startsWith('#/') ? location.hash.slice(2) : '').split('?');
  // Ids and names need no decoding but this, and anything else is refused by the API as it stands.
  return {
    path: path.replace('%40', '@').split('/').filter(Boolean),
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const follow = (): void => setAddress(current());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return address;
}
