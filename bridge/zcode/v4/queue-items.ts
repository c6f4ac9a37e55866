// ZCode queues the words of a v4 command under the command's id, with a prefix.
const PREFIX = "queue_";

export function itemIdOf(inputId: string): string {
  return PREFIX + inputId;
}

export function inputIdOf(itemId: string): string {
  return itemId.startsWith(PREFIX) ? itemId.slice(PREFIX.length) : itemId;
}
