// node assetpack.js CONFIG.js: runs PixiJS AssetPack once, with the config that the file default-exports.
import { pathToFileURL } from 'node:url';
import { AssetPack } from '@assetpack/core';

const { default: config } = await import(pathToFileURL(process.argv[2]));
await new AssetPack({ logLevel: 'error', ...config }).run();
