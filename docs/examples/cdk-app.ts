import { App, CfnOutput, Stack } from 'aws-cdk-lib';
import { Ticketproof } from 'ticketproof/cdk';

const stack = new Stack(new App(), 'Support');
const service = new Ticketproof(stack, 'Ticketproof', {
  readproofUrl: 'https://readproof.example.com',
  ollamaUrl: 'https://ollama.example.com',
  model: 'llama3.2',
});
new CfnOutput(stack, 'ApiUrl', { value: service.url });
