// The signs for and against one account of a figure. Each has a fixed weight, fitted by `npm run fit`.
export class Signs {
  /** A name that starts with "~" may weigh either way. "~" alone is an account's starting weight. */
  readonly values = new Map<string, number>([['~', 1]]);

  /** Its weight is never below 0, so that no fitting can turn the reason round. */
  for(name: string, strength: number | boolean = 1): void {
    if (strength) this.values.set(name, (this.values.get(name) ?? 0) + Number(strength));
  }

  against(name: string, strength: number | boolean = 1): void {
    this.for(name, -Number(strength));
  }

  /** A sign that may go either way, such as a word. */
  note(name: string, strength = 1): void {
    this.values.set(`~${name}`, strength);
  }

  weigh(weights: Record<string, number>): number {
    let sum = 0;
    for (const [name, value] of this.values) sum += value * (weights[name] ?? 0);
    return sum;
  }
}
