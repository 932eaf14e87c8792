import { Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, test } from 'vitest';
import { routeList } from '../../lib/api/routes.ts';
import { Problem } from '../../lib/shapes/access.ts';
import { samples, scratch } from '../support/files.ts';
import { everything, inVpc, synth } from '../support/template.ts';

const { all, template } = synth(everything);
const propsOf = (type, from = all) => from(type).map(({ Properties }) => Properties);

test.each([
  [{ readproofUrl: undefined }, /readproofUrl: must be set, to readproofd's URL/],
  [{ model: undefined }, /model: must be set/],
  [{ model: 'fake-deterministic' }, /model: must be a real model/],
  [{ ollamaUrl: 'ollama.example.com' }, /ollamaUrl: must be .*https:\/\//],
  [{ ollamaUrl: 'https://me:pw@ollama.example.com' }, /no credentials/],
  [{ ollamaUrl: 'http://ollama.example.com' }, /ollamaUrl: must start with https:\/\/.*privateNetwork/],
  [{ lockDays: 'ever' }, /lockDays: must be a whole number/],
  [{ vpcId: 'vpc-1' }, /set vpcId and subnetIds together/],
  [{ policyFolder: scratch({ ...samples, 'refunds.md': '' }) }, /"refunds" is empty/],
])('synth fails on %j, and says what to set', (context, message) => {
  expect(() => synth(context)).toThrow(message);
});

test('the logical ids of all that holds data never change, and all of it is retained', () => {
  const holders = [
    'DynamoDB::Table',
    'S3::Bucket',
    'KMS::Key',
    'SecretsManager::Secret',
    'Logs::LogGroup',
  ].flatMap(all);
  expect(holders.map(({ id }) => id)).toMatchInlineSnapshot(`
    [
      "ServiceStorageTable4BD708F4",
      "ServiceStorageEvidenceD4F64A26",
      "ServiceStorageArchive12E76194",
      "ServiceStoragePolicies5E1680D5",
      "ServiceStorageSigningKey1E92717B6",
      "ServiceStorageAdminTokenD6D8BDD7",
      "ServiceStorageRecordKey69B08391",
      "ServiceStorageSourceToken27AF8559",
      "ServiceStorageWebhookSecretE60FB172",
      "ServiceStorageLogsF63A5DA8",
      "ServiceGatewayAccessLogs54C20161",
    ]
  `);
  for (const { DeletionPolicy, UpdateReplacePolicy } of holders)
    expect([DeletionPolicy, UpdateReplacePolicy]).toEqual(['RetainExceptOnCreate', 'Retain']);
});

test('data is encrypted, TLS-only and never public; the table is recoverable and protected', () => {
  for (const bucket of propsOf('S3::Bucket')) {
    expect(bucket).toMatchObject({
      VersioningConfiguration: { Status: 'Enabled' },
      BucketEncryption: expect.any(Object),
    });
    expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
  }
  const [table] = propsOf('DynamoDB::Table');
  expect(table).toMatchObject({
    DeletionProtectionEnabled: true,
    PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
  });
  const policies = [...propsOf('S3::BucketPolicy'), ...propsOf('SQS::QueuePolicy'), table.ResourcePolicy];
  expect(policies).toHaveLength(8);
  for (const { PolicyDocument } of policies)
    expect(PolicyDocument.Statement[0]).toMatchObject({
      Effect: 'Deny',
      Condition: { Bool: { 'aws:SecureTransport': 'false' } },
    });
});

test('the archive is locked, by governance for 365 days unless set otherwise, and denies deletes', () => {
  const retention = (from) =>
    propsOf('S3::Bucket', from).flatMap(
      (bucket) => bucket.ObjectLockConfiguration?.Rule.DefaultRetention ?? [],
    );
  expect(retention(all)).toEqual([{ Mode: 'GOVERNANCE', Days: 365 }]);
  expect(retention(synth({ lockMode: 'compliance', lockDays: '30' }).all)).toEqual([
    { Mode: 'COMPLIANCE', Days: 30 },
  ]);
  expect(
    all('S3::BucketPolicy').find(({ id }) => id.includes('Archive')).Properties.PolicyDocument.Statement,
  ).toContainEqual(expect.objectContaining({ Effect: 'Deny', Action: 's3:DeleteObject' }));
});

test('each route is a method of a regional API, and those that wait on the model stream', () => {
  const integrations = (from) => propsOf('ApiGateway::Method', from).map(({ Integration }) => Integration);
  expect(propsOf('ApiGateway::RestApi')[0].EndpointConfiguration.Types).toEqual(['REGIONAL']);
  expect(integrations(all)).toHaveLength(routeList.length);
  const streaming = (from) =>
    integrations(from).filter(({ ResponseTransferMode }) => ResponseTransferMode === 'STREAM');
  expect(streaming(all).map(({ TimeoutInMillis }) => TimeoutInMillis)).toEqual([290_000, 290_000]);
  expect(streaming(synth({ emulatorUrl: 'http://127.0.0.1:4566' }).all)).toEqual([]);
});

test('the stage has access logs, tracing, and a throttle of its own for readproofd', () => {
  const [stage] = propsOf('ApiGateway::Stage');
  expect(stage).toMatchObject({ TracingEnabled: true, AccessLogSetting: expect.any(Object) });
  expect(
    stage.MethodSettings.map(({ ResourcePath, ThrottlingRateLimit }) => [ResourcePath, ThrottlingRateLimit]),
  ).toEqual([
    ['/*', 50],
    ['/~1sources~1{name}', 300],
  ]);
});

test("the gateway's own errors are problem documents", () => {
  const responses = propsOf('ApiGateway::GatewayResponse');
  expect(responses.map(({ ResponseType }) => ResponseType)).toEqual(
    expect.arrayContaining(['DEFAULT_4XX', 'DEFAULT_5XX', 'THROTTLED']),
  );
  for (const { ResponseTemplates, StatusCode } of responses)
    expect(Problem.parse(JSON.parse(ResponseTemplates['application/json'])).status).toBe(Number(StatusCode));
});

test('functions run Node 24 on arm64, traced, with no reserved concurrency and no helper among them', () => {
  const functions = propsOf('Lambda::Function');
  expect(functions).toHaveLength(13);
  for (const lambda of functions) {
    expect(lambda).toMatchObject({
      Runtime: 'nodejs24.x',
      Architectures: ['arm64'],
      TracingConfig: { Mode: 'Active' },
    });
    expect(lambda).not.toHaveProperty('ReservedConcurrentExecutions');
  }
  expect(
    propsOf(
      'Lambda::Function',
      synth({ ...inVpc, privateNetwork: 'true', ollamaUrl: 'http://ollama.internal' }).all,
    ).filter(({ VpcConfig }) => VpcConfig),
  ).toHaveLength(10);
});

test('a function is made only once its permissions are in place', () => {
  for (const { Properties, DependsOn } of synth(inVpc).all('Lambda::Function')) {
    const role = Properties.Role['Fn::GetAtt'][0].slice(0, -8);
    expect(DependsOn).toContainEqual(expect.stringContaining(`${role}DefaultPolicy`));
  }
});

test('secrets are generated, and only named elsewhere', () => {
  expect(propsOf('SecretsManager::Secret').every(({ GenerateSecretString }) => GenerateSecretString)).toBe(
    true,
  );
  expect(JSON.stringify(template)).not.toMatch(/resolve:secretsmanager|"SecretString"/);
});

test('two stages have their own namespaces, and no fixed name in common', () => {
  const namespace = (from) => propsOf('Lambda::Function', from)[0].Environment.Variables.SUPPORT_NAMESPACE;
  expect([namespace(all), namespace(synth({ stage: 'trial' }).all)]).toEqual(['acme.prod', 'acme.trial']);
  expect(JSON.stringify(template)).not.toMatch(
    /"(Table|Bucket|Queue|Topic|Role|LogGroup|Alarm|Dashboard|Function|Export)Name":"/,
  );
});

test('a new key generation keeps the old key, for verifying only', () => {
  const next = synth({ keyGeneration: '2' });
  expect(next.all('KMS::Key').map(({ id }) => id)).toEqual([
    all('KMS::Key')[0].id,
    expect.stringContaining('SigningKey2'),
  ]);
  const signing = propsOf('IAM::Policy', next.all)
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
    .filter(({ Action }) => Action === 'kms:Sign');
  expect(signing.map(({ Resource }) => Resource['Fn::GetAtt'][0])).toEqual(
    Array(2).fill(expect.stringContaining('SigningKey2')),
  );
});

test('there is a dashboard, and an alarm on errors, dead letters, and overdue and refused evidence', () => {
  expect(all('CloudWatch::Dashboard')).toHaveLength(1);
  expect(
    propsOf('CloudWatch::Alarm').map(({ MetricName, AlarmActions }) => AlarmActions.length && MetricName),
  ).toEqual([
    'ServerErrors',
    '5XXError',
    'ApproximateNumberOfMessagesVisible',
    'OverdueEvidence',
    'EvidenceRefused',
  ]);
});

test.each([{}, { ...everything, ...inVpc }])(
  "cdk-nag's AwsSolutions pack finds nothing that lacks a reason",
  (context) => {
    let findings;
    synth(context, (app) => {
      findings = new AwsSolutionsChecks(app).validateScope(app).violations;
      Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
    });
    expect(findings).toEqual([]);
  },
);
