import { App } from 'aws-cdk-lib';
import { stackFromContext } from '../../infra/stack.ts';
import { scratch } from './files.ts';

const required = {
  readproofUrl: 'https://readproof.example.com',
  ollamaUrl: 'https://ollama.example.com',
  model: 'llama3.2',
  policyFolder: 'context/samples',
};

export const everything = {
  readproofKeySecret: 'readproof-key',
  ollamaKeySecret: 'arn:aws:secretsmanager:us-east-1:111122223333:secret:ollama-key-AbCdEf',
  webhookUrl: 'https://desk.example.com/hook',
  alarmEmail: 'oncall@example.com',
};
export const inVpc = { vpcId: 'vpc-0abc1234', subnetIds: 'subnet-0abc1234,subnet-0def5678' };

export function synth(context = {}, prepare = () => {}) {
  const app = new App({ outdir: scratch(), context: { ...required, ...context } });
  const stack = stackFromContext(app);
  prepare(app);
  const { template, templateFullPath } = app.synth().getStackArtifact(stack.artifactId);
  const all = (type) =>
    Object.entries(template.Resources)
      .filter(([, { Type }]) => Type === `AWS::${type}`)
      .map(([id, resource]) => ({ id, ...resource }));
  return { template, path: templateFullPath, all };
}
