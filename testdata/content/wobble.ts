export const wobble = (time: number): number => Math.sin(time * 9);
