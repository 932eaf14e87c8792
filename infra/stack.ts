// The construct in a stack of its own, configured by CDK context.
import { type App, CfnOutput, Fn, Stack } from 'aws-cdk-lib';
import { SecurityGroup, Subnet, Vpc } from 'aws-cdk-lib/aws-ec2';
import { type ISecret, Secret } from 'aws-cdk-lib/aws-secretsmanager';
import * as z from 'zod';
import { explain } from '../lib/shapes/names.ts';
import { checkChoices, type TicketproofProps } from './props.ts';
import { Ticketproof } from './ticketproof.ts';

const secretName = z
  .string()
  .regex(
    /^(?:arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:)?[\w/+=.@-]+$/,
    "must be a secret's name or full ARN",
  )
  .optional();
const ids = (kind: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(
      new RegExp(`^${kind}-\\w+(,${kind}-\\w+)*$`),
      `must be ids such as ${kind}-0abc, with commas between`,
    )
    .optional();

/** The context that stands for props which are constructs. */
const References = z
  .object({
    readproofKeySecret: secretName,
    ollamaKeySecret: secretName,
    vpcId: ids('vpc'),
    subnetIds: ids('subnet'),
    securityGroupIds: ids('sg'),
  })
  .refine(({ vpcId, subnetIds, securityGroupIds }) => (vpcId ? subnetIds : !subnetIds && !securityGroupIds), {
    error: 'set vpcId and subnetIds together',
  });

function referencedProps(stack: Stack, context: unknown): Partial<TicketproofProps> {
  const { data, error } = References.safeParse(context);
  if (error) throw new Error(`Ticketproof: ${explain(error)}`);
  const secret = (id: string, name?: string): ISecret | undefined =>
    name
      ? name.startsWith('arn:')
        ? Secret.fromSecretCompleteArn(stack, id, name)
        : Secret.fromSecretNameV2(stack, id, name)
      : undefined;
  const { vpcId, subnetIds, securityGroupIds } = data;
  return {
    readproofKey: secret('ReadproofKey', data.readproofKeySecret),
    ollamaKey: secret('OllamaKey', data.ollamaKeySecret),
    ...(vpcId && {
      vpc: Vpc.fromVpcAttributes(stack, 'Vpc', { vpcId, availabilityZones: Fn.getAzs() }),
      vpcSubnets: { subnets: subnetIds?.split(',').map((id) => Subnet.fromSubnetId(stack, id, id)) },
      securityGroups: securityGroupIds
        ?.split(',')
        .map((id) => SecurityGroup.fromSecurityGroupId(stack, id, id)),
    }),
  };
}

export function stackFromContext(app: App): Stack {
  const context: unknown = app.node.getAllContext();
  const choices = checkChoices(context);
  const stack = new Stack(app, `Ticketproof-${choices.stage}`);
  const service = new Ticketproof(stack, 'Service', { ...choices, ...referencedProps(stack, context) });
  const outputs = {
    ApiUrl: service.url,
    AdminTokenSecret: service.adminToken.secretArn,
    WebhookSecret: service.webhookSecret?.secretArn,
    ArchiveBucket: service.archive.bucketName,
    AlarmTopic: service.alarmTopic.topicArn,
  };
  for (const [name, value] of Object.entries(outputs)) if (value) new CfnOutput(stack, name, { value });
  return stack;
}
