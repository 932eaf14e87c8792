import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AttributeValue,
  BatchGetItemCommand,
  DeleteItemCommand,
  DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  UpdateItemCommand,
} from '@aws-sdk/client-dynamodb';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import { Failure } from '../core/failure.ts';
import type { Item, Key, Table } from '../core/ports.ts';
import { indexes, keyOf } from '../store/table.ts';
import { awsCaller, clientConfig } from './aws.ts';
import type { Settings } from './settings.ts';

type Attributes = Record<string, AttributeValue>;

/** The format version of every item. */
const formatVersion = 1;
const conditionFailed = 'ConditionalCheckFailedException';

const pack = (value: object): Attributes => marshall(value, { removeUndefinedValues: true });
const packKey = (key: Key): Attributes => pack(keyOf(key));

function unpack(attributes: Attributes): Item {
  const item = unmarshall(attributes) as Item;
  if (Number(item.v) > formatVersion) {
    throw new Failure(
      'misconfigured',
      `An item is in format ${item.v}, which a newer Ticketproof wrote. Upgrade.`,
    );
  }
  return item;
}

export function openTable(settings: Settings): Table {
  const client = new DynamoDBClient(clientConfig(settings));
  const call = awsCaller('DynamoDB', settings);
  const TableName = settings.SUPPORT_TABLE;
  return {
    async get(key) {
      const command = new GetItemCommand({ TableName, Key: packKey(key), ConsistentRead: true });
      const reply = await call((options) => client.send(command, options));
      return reply?.Item && unpack(reply.Item);
    },

    async getMany(keys) {
      const items: Item[] = [];
      for (let Keys = keys.map(packKey), pause = 0; Keys.length; pause += 25) {
        if (pause) await sleep(pause);
        const command = new BatchGetItemCommand({
          RequestItems: { [TableName]: { Keys, ConsistentRead: true } },
        });
        const reply = await call((options) => client.send(command, options));
        items.push(...(reply?.Responses?.[TableName] ?? []).map(unpack));
        Keys = reply?.UnprocessedKeys?.[TableName]?.Keys ?? [];
      }
      return items;
    },

    async put(item, over) {
      const written = { ...item, v: formatVersion, rev: randomUUID() };
      const before = over ? 'rev = :over' : `attribute_not_exists(${over === '' ? 'rev' : 'pk'})`;
      const command = new PutItemCommand({
        TableName,
        Item: pack(written),
        // The second case is this very write again, after its reply was lost.
        ConditionExpression: `${before} OR rev = :rev`,
        ExpressionAttributeValues: pack({ ':over': over || undefined, ':rev': written.rev }),
      });
      return (await call((options) => client.send(command, options), conditionFailed)) && written;
    },

    async remove(key) {
      await call((options) => client.send(new DeleteItemCommand({ TableName, Key: packKey(key) }), options));
    },

    async count(key, limit) {
      const command = new UpdateItemCommand({
        TableName,
        Key: packKey(key),
        UpdateExpression: 'SET v = :v ADD n :one',
        ConditionExpression: 'attribute_not_exists(n) OR n < :limit',
        ExpressionAttributeValues: pack({ ':v': formatVersion, ':one': 1, ':limit': limit }),
      });
      return !!(await call((options) => client.send(command, options), conditionFailed));
    },

    async *query({ index, partition, between: [from, to], newestFirst, pageSize }) {
      let ExclusiveStartKey: Attributes | undefined;
      let Limit = pageSize;
      do {
        const command = new QueryCommand({
          TableName,
          IndexName: index,
          KeyConditionExpression: '#partition = :partition AND #sort BETWEEN :from AND :to',
          ExpressionAttributeNames: { '#partition': index ?? 'pk', '#sort': index ? indexes[index] : 'sk' },
          ExpressionAttributeValues: pack({ ':partition': partition, ':from': from, ':to': to }),
          ConsistentRead: !index,
          ScanIndexForward: !newestFirst,
          Limit,
          ExclusiveStartKey,
        });
        const reply = await call((options) => client.send(command, options));
        yield* (reply?.Items ?? []).map(unpack);
        ExclusiveStartKey = reply?.LastEvaluatedKey;
        // A caller that reads past its first page is searching, and a search should not crawl.
        Limit &&= Limit * 8;
      } while (ExclusiveStartKey);
    },
  };
}
