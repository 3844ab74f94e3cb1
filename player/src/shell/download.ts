// Hands a file to the browser to save.

export function download({ name, mediaType, text }: { name: string; mediaType: string; text: BlobPart }): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
