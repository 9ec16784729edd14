/** x, y, z, w. */
export type Quaternion = number[];

/** Applies `b` first. */
export function multiplyQuaternions([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion): Quaternion {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function invertQuaternion([x, y, z, w]: Quaternion): Quaternion {
  return [-x, -y, -z, w];
}

export function rotateVector(rotation: Quaternion, [x, y, z]: number[]): number[] {
  return multiplyQuaternions(multiplyQuaternions(rotation, [x, y, z, 0]), invertQuaternion(rotation)).slice(0, 3);
}

/** Turns about the fixed axes X, Y and Z by `degrees`, in the given order. */
export function quaternionOfEuler(degrees: number[], order = [0, 1, 2]): Quaternion {
  let rotation = [0, 0, 0, 1];
  for (const axis of order) {
    const half = (degrees[axis] * Math.PI) / 360;
    const turn = [0, 0, 0, Math.cos(half)];
    turn[axis] = Math.sin(half);
    rotation = multiplyQuaternions(turn, rotation);
  }
  return rotation;
}
