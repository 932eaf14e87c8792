import { hex, sha256, utf8 } from '../core/bytes.ts';

export const leafRecipe = 'sha256(position_be_uint32 || 0x00 || uri || 0x00 || content_hash)';

interface Leaf {
  uri: string;
  content_hash: string;
}

function leafBytes({ uri, content_hash }: Leaf, position: number): Uint8Array {
  const bytes = utf8(`....\0${uri}\0${content_hash}`);
  new DataView(bytes.buffer).setUint32(0, position);
  return bytes;
}

/** Readproof's root over entries in mount order. An odd node is paired with itself. */
export async function merkleRoot(entries: Leaf[]): Promise<string> {
  let level = await Promise.all(entries.map((entry, position) => sha256(leafBytes(entry, position))));
  while (level.length > 1) {
    const below = level;
    level = await Promise.all(
      below.flatMap((left, index) =>
        index % 2 ? [] : sha256(Uint8Array.of(...left, ...(below[index + 1] ?? left))),
      ),
    );
  }
  return hex(level[0] ?? (await sha256('')));
}
