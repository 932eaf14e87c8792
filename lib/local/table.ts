// Prepares the embedded DynamoDB.
import {
  CreateTableCommand,
  type CreateTableCommandInput,
  DescribeTableCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  ListTablesCommand,
  PutItemCommand,
  paginateScan,
} from '@aws-sdk/client-dynamodb';
import { indexes } from '../store/table.ts';

export const tableName = 'tickets';

const keySchema = (partition: string, sort: string): CreateTableCommandInput['KeySchema'] => [
  { AttributeName: partition, KeyType: 'HASH' },
  { AttributeName: sort, KeyType: 'RANGE' },
];

async function create(client: DynamoDBClient): Promise<void> {
  const attributes = new Set(['pk', ...Object.entries(indexes).flat()]);
  const command = new CreateTableCommand({
    TableName: tableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: [...attributes].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    KeySchema: keySchema('pk', 'sk'),
    GlobalSecondaryIndexes: Object.entries(indexes).map(([IndexName, sort]) => ({
      IndexName,
      KeySchema: keySchema(IndexName, sort),
      Projection: { ProjectionType: 'KEYS_ONLY' },
    })),
  });
  await client.send(command);
  const describe = new DescribeTableCommand({ TableName: tableName });
  while ((await client.send(describe)).Table?.TableStatus !== 'ACTIVE');
}

/** dynalite writes index rows and their item separately, so a kill can lose a row. Writing it again mends that. */
async function reindex(client: DynamoDBClient): Promise<void> {
  const unsettled = {
    FilterExpression: 'attribute_exists(owed) OR #status = :held OR #status = :failed',
    ExpressionAttributeNames: { '#status': 'status' },
    ExpressionAttributeValues: { ':held': { S: 'held' }, ':failed': { S: 'failed' } },
  };
  for await (const { Items = [] } of paginateScan({ client }, { TableName: tableName, ...unsettled })) {
    for (const Item of Items) await client.send(new PutItemCommand({ TableName: tableName, Item }));
  }
}

export async function prepareTable(config: DynamoDBClientConfig, afterCrash: boolean): Promise<void> {
  const client = new DynamoDBClient(config);
  const { TableNames } = await client.send(new ListTablesCommand());
  if (!TableNames?.includes(tableName)) await create(client);
  else if (afterCrash) await reindex(client);
  client.destroy();
}
