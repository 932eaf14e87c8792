import { Aws, Duration } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import * as cloudwatch from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import { type Metric, metricNamespace } from '../lib/core/ports.ts';
import type { Background } from './background.ts';

export interface MonitoringProps {
  serviceName: string;
  api: RestApi;
  ask: IFunction;
  background: Background;
  alarmEmail: string | undefined;
}

export class Monitoring extends Construct {
  readonly topic: Topic;

  constructor(
    scope: Construct,
    id: string,
    { serviceName, api, ask, background, alarmEmail }: MonitoringProps,
  ) {
    super(scope, id);
    this.topic = new Topic(this, 'Alarms', { enforceSSL: true });
    // A topic with a policy of its own no longer has the default one, which let alarms in.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Aws.ACCOUNT_ID } },
      }),
    );
    if (alarmEmail) this.topic.addSubscription(new EmailSubscription(alarmEmail));

    const own = (metricName: Metric, minutes = 5): cloudwatch.Metric =>
      new cloudwatch.Metric({
        namespace: metricNamespace,
        metricName,
        dimensionsMap: { service: serviceName },
        statistic: 'Sum',
        period: Duration.minutes(minutes),
      });
    const watched: [name: string, metric: cloudwatch.Metric, threshold: number, description: string][] = [
      ['Errors', own('ServerErrors'), 3, 'Requests or queued answers are failing. Run `doctor`.'],
      [
        'GatewayErrors',
        api.metricServerError(),
        3,
        'The API is answering 5xx. Look for a crash or a time-out in the log.',
      ],
      [
        'DeadLetters',
        background.deadLetters.metricApproximateNumberOfMessagesVisible(),
        1,
        'Background work failed repeatedly.',
      ],
      [
        'OverdueEvidence',
        own('OverdueEvidence', 15),
        1,
        'An answer over 15 minutes old is not yet archived.',
      ],
      ['EvidenceRefused', own('EvidenceRefused'), 1, 'A record or a stored bundle has been tampered with.'],
    ];
    const alarms = watched.map(([name, metric, threshold, alarmDescription]) => {
      const treatMissingData = cloudwatch.TreatMissingData.NOT_BREACHING;
      const alarm = metric.createAlarm(this, name, {
        threshold,
        evaluationPeriods: 1,
        alarmDescription,
        treatMissingData,
      });
      alarm.addAlarmAction(new SnsAction(this.topic));
      return alarm;
    });

    const graph = (title: string, ...left: cloudwatch.IMetric[]): cloudwatch.IWidget =>
      new cloudwatch.GraphWidget({ title, left, width: 12 });
    const waiting = Object.entries(background.queues).map(([label, queue]) =>
      queue.metricApproximateAgeOfOldestMessage({ label }),
    );
    new cloudwatch.Dashboard(this, 'Dashboard', {
      widgets: [
        [new cloudwatch.AlarmStatusWidget({ title: 'Alarms', alarms, width: 24 })],
        [
          graph('Answers', own('Answered'), own('Held'), own('Failed')),
          graph('Ask duration', ...['p50', 'p99'].map((statistic) => ask.metricDuration({ statistic }))),
        ],
        [
          graph(
            'Requests',
            api.metricCount({ statistic: 'Sum' }),
            api.metricClientError(),
            api.metricServerError(),
          ),
          graph('Oldest queued message', ...waiting),
        ],
      ],
    });
  }
}
