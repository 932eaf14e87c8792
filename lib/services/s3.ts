import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import type { Bucket, StoredObject } from '../core/ports.ts';
import { awsCaller, clientConfig } from './aws.ts';
import type { Settings } from './settings.ts';

export function openBuckets(
  settings: Settings,
): Record<'evidence' | 'archive' | 'previews' | 'policies', Bucket> {
  const client = new S3Client({ ...clientConfig(settings), forcePathStyle: !!settings.AWS_ENDPOINT_URL });
  const call = awsCaller('S3', settings);

  function open(Bucket: string): Bucket {
    const write = async (
      Key: string,
      bytes: Uint8Array,
      IfNoneMatch?: '*',
    ): Promise<StoredObject | undefined> => {
      // Object Lock refuses a put that has no checksum.
      const command = new PutObjectCommand({
        Bucket,
        Key,
        Body: bytes,
        IfNoneMatch,
        ChecksumAlgorithm: 'SHA256',
      });
      const taken = IfNoneMatch ? ['PreconditionFailed', 'ConditionalRequestConflict'] : [];
      const reply = await call((options) => client.send(command, options), ...taken);
      return reply && { bytes, version: reply.VersionId };
    };
    return {
      get: (Key, VersionId) =>
        call(
          async (options) => {
            const reply = await client.send(new GetObjectCommand({ Bucket, Key, VersionId }), options);
            return {
              bytes: (await reply.Body?.transformToByteArray()) ?? new Uint8Array(),
              version: reply.VersionId,
            };
          },
          'NoSuchKey',
          'NoSuchVersion',
        ),
      put: async (key, bytes) => void (await write(key, bytes)),
      create: (key, bytes) => write(key, bytes, '*'),
    };
  }

  const policies = open(settings.SUPPORT_POLICY_BUCKET);
  return {
    evidence: open(settings.SUPPORT_EVIDENCE_BUCKET),
    archive: open(settings.SUPPORT_ARCHIVE_BUCKET),
    policies,
    previews: policies,
  };
}
