import { enableCompileCache } from 'node:module';

enableCompileCache();
await import('../project/cooking-thread.ts');
