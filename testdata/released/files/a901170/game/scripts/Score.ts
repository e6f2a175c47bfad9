let total: number = 0;

export const award = (points: number): number => (total += points);
