// What a call into the engine gives back when it may refuse.

export interface Answer {
  refused: boolean;
  text: string;
}

export function accepted({ refused, text }: Answer): string {
  if (refused) throw new Error(text);
  return text;
}
