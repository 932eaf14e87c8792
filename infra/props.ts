import { Token } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import * as z from 'zod';
import { explain, Name } from '../lib/shapes/names.ts';

export interface TicketproofProps {
  /** Where readproofd answers, such as `https://readproof.example.com`. */
  readonly readproofUrl: string;
  /** Where Ollama answers. */
  readonly ollamaUrl: string;
  /** A chat model that this Ollama has, such as `llama3.2`. */
  readonly model: string;
  /** A secret whose whole value is readproofd's API key. @default - none is sent */
  readonly readproofKey?: ISecret;
  /** A secret whose whole value is sent to Ollama as a bearer token. @default - none is sent */
  readonly ollamaKey?: ISecret;
  /** The API's stage. It ends the Readproof namespace, which keeps stages apart. @default 'prod' */
  readonly stage?: string;
  /** The policy folder. Its set of policies is fixed at synth. @default 'context/policies' */
  readonly policyFolder?: string;
  /** The Readproof namespace, before the stage is added. @default - that in policies.json, or 'support' */
  readonly namespace?: string;
  /** Told of each finished answer. It appears in the template, so put no secret in it. @default - no webhook */
  readonly webhookUrl?: string;
  /** Subscribed to the alarms. @default - nobody; subscribe to `alarmTopic` */
  readonly alarmEmail?: string;
  /** Under `compliance`, not even the account's root can delete evidence early. @default 'governance' */
  readonly lockMode?: 'governance' | 'compliance';
  /** How long archived evidence is locked. @default 365 */
  readonly lockDays?: number;
  /** Raise by one to sign with a new key. The earlier keys stay, to verify older evidence. @default 1 */
  readonly keyGeneration?: number;
  /** How long the model may take over one answer, up to 240 s. @default 240 */
  readonly modelTimeoutSeconds?: number;
  /** Queued answers and previews to run at once. SQS allows no fewer than 2. @default 2 */
  readonly modelConcurrency?: number;
  /** Requests a second, for each route. Bursts may be twice this. @default 50 */
  readonly rateLimit?: number;
  /** Turn off for an emulator. Buffered, API Gateway waits only 29 s. @default - on, but for `emulatorUrl` */
  readonly streaming?: boolean;
  /** Allows `http://` URLs, over which keys and customers' words travel in clear. @default false */
  readonly privateNetwork?: boolean;
  /** The address of LocalStack or MiniStack, as readproofd reaches it. @default - real AWS */
  readonly emulatorUrl?: string;
  /** Turn off if the region already has a role with which API Gateway writes logs. @default true */
  readonly gatewayLogRole?: boolean;
  /** Puts the functions in a VPC, which must be able to reach AWS's services. @default - no VPC */
  readonly vpc?: IVpc;
  /** With `vpc`, their subnets. @default - the private ones */
  readonly vpcSubnets?: SubnetSelection;
  /** With `vpc`, their security groups. @default - a new one, which allows all outbound traffic */
  readonly securityGroups?: ISecurityGroup[];
}

const required = (what: string): z.ZodString =>
  z.string({ error: `must be set, to ${what}` }).min(1, `must be set, to ${what}`);

const url = (what: string): z.ZodString =>
  required(what).refine(
    (text) => Token.isUnresolved(text) || (URL.canParse(text) && /^https?:\/\/[^/@]+(?:\/|$)/.test(text)),
    `must be ${what}, starting with https:// and holding no credentials`,
  );

// Values from the command line are all text.
const flag = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });
const whole = (least: number, most: number, fallback: number): z.ZodType<number> => {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int(error).min(least, error).max(most, error).default(fallback);
};

export const Choices = z.object({
  readproofUrl: url("readproofd's URL"),
  ollamaUrl: url("Ollama's URL"),
  model: required('a chat model such as llama3.2').refine(
    (name) => name !== 'fake-deterministic',
    'must be a real model',
  ),
  stage: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,19}$/, 'must be up to 20 of a-z 0-9 -, starting with a letter')
    .default('prod'),
  policyFolder: z.string().default('context/policies'),
  namespace: Name.optional(),
  webhookUrl: url("the webhook's URL").optional(),
  alarmEmail: z.email().optional(),
  lockMode: z.enum(['governance', 'compliance']).default('governance'),
  lockDays: whole(1, 36_500, 365),
  keyGeneration: whole(1, 10, 1),
  // A regional API drops a connection that is silent for 5 minutes.
  modelTimeoutSeconds: whole(1, 240, 240),
  modelConcurrency: whole(2, 1000, 2),
  rateLimit: whole(1, 2500, 50),
  streaming: flag.optional(),
  privateNetwork: flag.default(false),
  emulatorUrl: url("the emulator's URL").optional(),
  gatewayLogRole: flag.default(true),
});
export type Choices = z.infer<typeof Choices>;

export function checkChoices(props: unknown): Choices {
  const { data, error } = Choices.safeParse(props);
  if (error) throw new Error(`Ticketproof: ${explain(error)}`);
  const clear = (['readproofUrl', 'ollamaUrl', 'webhookUrl'] as const).find((name) =>
    data[name]?.startsWith('http://'),
  );
  if (clear && !data.privateNetwork && !data.emulatorUrl) {
    throw new Error(
      `Ticketproof: ${clear}: must start with https://. On a private network, set privateNetwork to true.`,
    );
  }
  return data;
}
