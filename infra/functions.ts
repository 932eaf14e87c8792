import { Duration, Stack } from 'aws-cdk-lib';
import { SecurityGroup } from 'aws-cdk-lib/aws-ec2';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Function as Lambda, Runtime, Tracing } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { type FunctionName, functionNames, memoryMb, timeoutSeconds } from '../lib/api/functions.ts';
import type { SettingsInput } from '../lib/services/settings.ts';
import { except } from './exceptions.ts';
import type { FunctionCode } from './function-code.ts';
import { permissionsOf, type Resources } from './permissions.ts';
import type { TicketproofProps } from './props.ts';

export interface FunctionsProps extends Pick<TicketproofProps, 'vpc' | 'vpcSubnets' | 'securityGroups'> {
  code: FunctionCode;
  settings: SettingsInput;
  resources: Resources;
  modelSeconds: number;
}

const networkActions = [
  'CreateNetworkInterface',
  'DescribeNetworkInterfaces',
  'DeleteNetworkInterface',
  'DescribeSubnets',
  'AssignPrivateIpAddresses',
  'UnassignPrivateIpAddresses',
].map((action) => `ec2:${action}`);

/** These call nothing but AWS, so they have no business in a VPC. */
const awsOnly: FunctionName[] = ['site', 'source', 'archive'];

/** As cdk-nag spells a resource in a finding's id. */
function flatten(part: unknown): string {
  if (typeof part === 'string') return part;
  const [[operator, operand]] = Object.entries(part as object) as [[string, [string, unknown[]]]];
  if (operator === 'Fn::Join') return operand[1].map(flatten).join(operand[0]);
  if (operator === 'Ref' || operator === 'Fn::GetAtt') return `<${[operand].flat().join('.')}>`;
  return JSON.stringify(part);
}

export class Functions extends Construct {
  readonly byName: Record<FunctionName, Lambda>;

  constructor(
    scope: Construct,
    id: string,
    { code, settings, resources, modelSeconds, vpc, ...network }: FunctionsProps,
  ) {
    super(scope, id);
    const securityGroups = vpc && (network.securityGroups ?? [new SecurityGroup(this, 'Egress', { vpc })]);
    const environment = Object.fromEntries(Object.entries(settings).filter(([, value]) => value)) as Record<
      string,
      string
    >;

    const create = (name: FunctionName): Lambda => {
      const inVpc = vpc && !awsOnly.includes(name);
      const part = new Construct(this, name);
      // A role of our own, since Lambda's managed policy would open every log group in the account.
      const role = new Role(part, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
      const statements = [
        ...permissionsOf(name, resources),
        new PolicyStatement({
          actions: ['logs:CreateLogStream', 'logs:PutLogEvents'],
          resources: [resources.storage.logs.logGroupArn],
        }),
        ...(inVpc ? [new PolicyStatement({ actions: networkActions, resources: ['*'] })] : []),
      ];
      for (const statement of statements) role.addToPolicy(statement);
      for (const resource of new Set(
        statements.flatMap((it) => it.resources).filter((arn) => arn.endsWith('/*')),
      )) {
        const finding = `IAM5[Resource::${flatten(Stack.of(this).resolve(resource))}]`;
        except(role, finding, 'Object keys are made at run time, so the grant names their prefix.');
      }
      except(role, 'IAM5[Resource::*]', "X-Ray's actions, and those for joining a VPC, take no resource.");

      except(part, 'L1', 'The runtime is the one that the bundles are tested on, and moves with a release.');

      const lambda = new Lambda(part, 'Function', {
        description: `Ticketproof: ${name}`,
        runtime: Runtime.NODEJS_24_X,
        architecture: Architecture.ARM_64,
        handler: 'index.handler',
        code: code.of(name),
        memorySize: memoryMb,
        timeout: Duration.seconds(timeoutSeconds(name, modelSeconds)),
        environment,
        role,
        logGroup: resources.storage.logs,
        tracing: Tracing.ACTIVE,
        ...(inVpc && { vpc, vpcSubnets: network.vpcSubnets, securityGroups }),
      });
      // The CDK waits for the role, which the function names already, and cfn-lint objects. Its policy is enough.
      const { node } = lambda.node.defaultChild as Construct;
      node.removeDependency(role);
      node.addDependency(role.node.findChild('DefaultPolicy'));
      return lambda;
    };
    this.byName = Object.fromEntries(
      functionNames.map((name) => [name, create(name)]),
    ) as Functions['byName'];
  }
}
