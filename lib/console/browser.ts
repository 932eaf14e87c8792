/** A submit handler that is given the form's text fields. */
export function submitted(use: (fields: Record<string, string>) => void): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target as HTMLFormElement)];
    use(Object.fromEntries(fields.map(([name, value]) => [name, `${value}`.trim()])));
  };
}

export function download(name: string, parts: string[]): void {
  const url = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
