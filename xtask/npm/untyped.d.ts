// Packages that come without types.
declare module "bg2io";
declare module "bg2io/*";
declare module "gltf-validator";
declare module "gltfpack";
