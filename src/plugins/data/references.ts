import { splitPath } from '../../base/paths.ts';
import type { Descriptor, Reference } from '../../media/data/descriptor.ts';
import type { Asset, Context, PlanContext, Request } from '../../plugin/plugin.ts';
import { findSource } from '../find-source.ts';
import { DESCRIPTOR_EXTENSIONS } from './plugin.ts';

type AnyDescriptor = Descriptor<unknown>;

/** Nothing, a URL, or one of Tiled's built-in resources (`:/…`). A drive letter is not a URL's scheme. */
const NOT_A_FILE = /^$|^:\/|^[a-z][a-z\d+.-]+:/i;

const SHEET_SETTINGS = {
  color: { reader: 'sheet' },
  data: { reader: 'sheet', role: 'data' },
  premultiplied: { reader: 'sheet', alpha_bleed: false, premultiply: false },
};

/** Two files cannot each hold the other's hash, so a descriptor that is linked to keeps its name. */
const mayLinkBack = ({ kind }: Reference, path: string) =>
  kind === 'link' && DESCRIPTOR_EXTENSIONS.includes(splitPath(path).extension);

function requestFor(reference: Reference, path: string, { pixels }: AnyDescriptor): Request | undefined {
  if (reference.kind === 'sheet') return { texture: SHEET_SETTINGS[pixels ?? 'color'] };
  return mayLinkBack(reference, path) ? { data: { keep_name: true } } : undefined;
}

export async function requestReferences(asset: Asset<unknown>, descriptor: AnyDescriptor, context: PlanContext) {
  for (const reference of descriptor.references) {
    if (NOT_A_FILE.test(reference.target)) continue;
    let path = await findSource(context.locate(reference.target), context);
    // Sheets are often renamed along with their image, and loaded by giving both URLs. That image must still ship.
    if (!path && descriptor.format === 'spritesheet' && reference.kind === 'sheet') {
      const namesake = splitPath(asset.path).stem + splitPath(reference.target).extension;
      path = await findSource(context.locate(namesake), context);
    }
    if (path) context.request(path, requestFor(reference, path, descriptor));
  }
}

/** What each reference must say in the output. One that was already dangling is reported and left as it is. */
export async function finalTargets(descriptor: AnyDescriptor, context: Context): Promise<string[]> {
  async function finalTarget(reference: Reference): Promise<string> {
    const { target } = reference;
    if (NOT_A_FILE.test(target)) return target;
    const path = await findSource(context.locate(target), context);
    if (!path) {
      context.warn(`it refers to "${target}", which is not among the sources`);
      return target;
    }
    const file = mayLinkBack(reference, path)
      ? path
      : (await context.resolve(path, requestFor(reference, path, descriptor))).files[0];
    const isRight = file === context.locate(target) && !target.includes('\\') && target === target.normalize();
    return isRight ? target : context.link(file);
  }

  const targets = new Map<string, string>();
  const keyOf = ({ kind, target }: Reference) => `${kind} ${target}`;
  for (const reference of descriptor.references) {
    if (!targets.has(keyOf(reference))) targets.set(keyOf(reference), await finalTarget(reference));
  }
  return descriptor.references.map((reference) => targets.get(keyOf(reference)) as string);
}
