/** Nan Ye's worked examples. */

export const FOUR_BY_FOUR = [
  [3, 9, 2, 4],
  [7, 7, 3, 1],
  [0, 3, 6, 9],
  [8, 1, 2, 0],
];

export const FIVE_BY_FIVE = [
  [3, 9, 2, 4, 7],
  [7, 3, 1, 0, 3],
  [6, 9, 8, 1, 2],
  [0, 6, 1, 8, 9],
  [6, 7, 4, 3, 2],
];

export const FILTER = [
  [2, 2],
  [1, 2],
];
