// Stands in for Node's `module`, which MuJoCo's loader imports only where it has found Node.
export const createRequire = undefined;
