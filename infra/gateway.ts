import { Aws, Duration, RemovalPolicy } from 'aws-cdk-lib';
import * as apigateway from 'aws-cdk-lib/aws-apigateway';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { timeoutSeconds } from '../lib/api/functions.ts';
import { noRoute, problemOf, tooLarge } from '../lib/api/problems.ts';
import { type ApiFunction, routeList, routes, waitsOnModel } from '../lib/api/routes.ts';
import { Failure } from '../lib/core/failure.ts';
import { except } from './exceptions.ts';
import type { Choices } from './props.ts';

const { AccessLogField: log, ResponseType } = apigateway;

/** The route, not the URL: a query is the caller's text. */
const accessLogFormat = apigateway.AccessLogFormat.custom(
  JSON.stringify({
    request_id: log.contextRequestId(),
    time: log.contextRequestTime(),
    ip: log.contextIdentitySourceIp(),
    method: log.contextHttpMethod(),
    route: log.contextResourcePath(),
    status: log.contextStatus(),
    ms: log.contextResponseLatency(),
  }),
);

const ownErrors: [apigateway.ResponseType, Failure][] = [
  // This is what a REST API says of a route that it does not have.
  [ResponseType.MISSING_AUTHENTICATION_TOKEN, noRoute()],
  [ResponseType.RESOURCE_NOT_FOUND, noRoute()],
  [ResponseType.INVALID_SIGNATURE, noRoute()],
  [ResponseType.REQUEST_TOO_LARGE, tooLarge()],
  [ResponseType.THROTTLED, new Failure('throttled', 'Too many requests. Wait, then try again.')],
  [
    ResponseType.DEFAULT_4XX,
    new Failure('invalid_request', 'The gateway refused the request. Check its path and method.'),
  ],
  [
    ResponseType.DEFAULT_5XX,
    new Failure('unavailable', 'The function failed or ran out of time. It is safe to try again.'),
  ],
];

export class Gateway extends Construct {
  readonly api: apigateway.RestApi;
  /** Made without the stage, which depends on the functions that need this. */
  readonly url: string;
  readonly streaming: boolean;
  readonly #choices: Choices;

  constructor(scope: Construct, id: string, choices: Choices, hostedPolicies: number) {
    super(scope, id);
    const { stage, rateLimit, emulatorUrl } = choices;
    this.#choices = choices;
    this.streaming = choices.streaming ?? !emulatorUrl;
    // Every ask may make readproofd fetch every policy. The caps are an account's default quota.
    const sourceRate = Math.min(10_000, 2 * rateLimit * Math.max(1, hostedPolicies));
    const sourceThrottle = {
      throttlingRateLimit: sourceRate,
      throttlingBurstLimit: Math.min(5000, 2 * sourceRate),
    };
    const accessLogs = new LogGroup(this, 'AccessLogs', {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    this.api = new apigateway.RestApi(this, 'Api', {
      restApiName: `ticketproof-${stage}`,
      endpointTypes: [apigateway.EndpointType.REGIONAL],
      // So that a policy passes through byte for byte, whatever its encoding.
      binaryMediaTypes: ['*/*'],
      cloudWatchRole: choices.gatewayLogRole,
      deployOptions: {
        stageName: stage,
        throttlingRateLimit: rateLimit,
        throttlingBurstLimit: 2 * rateLimit,
        methodOptions: { [`${routes.source.path}/GET`]: sourceThrottle },
        accessLogDestination: new apigateway.LogGroupLogDestination(accessLogs),
        accessLogFormat,
        tracingEnabled: true,
      },
    });
    this.api.node.tryRemoveChild('Endpoint');
    const { restApiId } = this.api;
    this.url = emulatorUrl
      ? `${emulatorUrl.replace(/\/$/, '')}/_aws/execute-api/${restApiId}/${stage}`
      : `https://${restApiId}.execute-api.${Aws.REGION}.${Aws.URL_SUFFIX}/${stage}`;

    for (const [type, failure] of ownErrors) {
      const { status, retryAfter } = failure.kind;
      this.api.addGatewayResponse(type.responseType, {
        type,
        statusCode: `${status}`,
        responseHeaders: {
          'Content-Type': "'application/problem+json'",
          ...(retryAfter && { 'Retry-After': `'${retryAfter}'` }),
        },
        templates: { 'application/json': JSON.stringify(problemOf(failure, '$context.requestId')) },
      });
    }

    const inHandlers =
      'Each handler checks its bearer token and scope, and an authorizer would add a call to every request.';
    except(this.api, 'APIG4', inHandlers);
    except(this.api, 'COG4', inHandlers);
    except(this.api, 'APIG2', 'Each handler validates its input against the route table.');
    except(this.api, 'APIG3', 'A web ACL is billed by the hour. One can be attached to the stage.');
    except(this.api, 'APIG6', "Access logs and each handler's own log cover every request.");
    except(
      this.api,
      'IAM4[Policy::arn:<AWS::Partition>:iam::aws:policy/service-role/AmazonAPIGatewayPushToCloudWatchLogs]',
      'API Gateway asks for this policy on its one logging role in a region.',
    );
  }

  connect(functions: Record<ApiFunction, IFunction>): void {
    for (const [, route] of routeList) {
      const streamed = this.streaming && waitsOnModel(route.function);
      const integration = new apigateway.LambdaIntegration(functions[route.function], {
        allowTestInvoke: false,
        ...(streamed && {
          responseTransferMode: apigateway.ResponseTransferMode.STREAM,
          timeout: Duration.seconds(timeoutSeconds(route.function, this.#choices.modelTimeoutSeconds)),
        }),
      });
      this.api.root.resourceForPath(route.path).addMethod(route.method, integration);
    }
  }
}
