/** Kept in the server's memory, so a restart begins a new poll. */
export const votes = new Map([
  ["Ramen", 0],
  ["Tacos", 0],
  ["Falafel", 0],
]);
