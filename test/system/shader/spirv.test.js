import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { runTool } from '../../support/system.js';

const SHADERS = {
  'assets/lib/light.glsl': `#pragma once
layout(set = 0, binding = 0) uniform Scene { mat4 view; vec3 sun; } scene;
float lambert(vec3 normal) { return max(dot(normal, scene.sun), 0.0) * GAIN; }`,
  'assets/lit.vert': `#version 450
#extension GL_GOOGLE_include_directive : require
#include "lib/light.glsl"
layout(location = 0) in vec3 position;
void main() { gl_Position = scene.view * vec4(position, 1.0); }`,
  'assets/lit.frag': `#version 450
#include "lib/light.glsl"
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D albedo;
void main() {
  color = vec4(lambert(normal));
#ifdef TEXTURED
  color *= texture(albedo, normal.xy);
#endif
}`,
  'assets/lit.frag.import.toml': 'variants = { textured = { TEXTURED = true } }',
  'assets/sum.comp.glsl': `#version 450
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Values { float values[]; };
void main() { values[gl_GlobalInvocationID.x] *= GAIN; }`,
};

test.each([
  ['1.0', 'vulkan1.0'],
  ['1.3', 'vulkan1.1'],
  ['1.5', 'vulkan1.2'],
])('spirv-val accepts every stage and variant as SPIR-V %s', (version, environment) => {
  const config = `[shader]\noutput_format = "spirv"\nspirv_version = "${version}"\ndefines = { GAIN = 2.5 }`;
  const project = createProject({ 'kiln.toml': config, ...SHADERS });
  project.build();
  expect(project.outputs()).toEqual(['lit.frag.spv', 'lit.frag.textured.spv', 'lit.vert.spv', 'sum.comp.spv']);
  const listings = project.outputs().map((file) => {
    runTool('spirv-val', ['--target-env', environment, project.path(`build/assets/${file}`)]);
    return runTool('spirv-dis', [project.path(`build/assets/${file}`)]);
  });
  const stages = listings.map((listing) => /OpEntryPoint (\w+)/.exec(listing)[1]);
  expect(stages).toEqual(['Fragment', 'Fragment', 'Vertex', 'GLCompute']);
  expect(listings.map((listing) => listing.includes('OpImageSample'))).toEqual([false, true, false, false]);
  expect(listings[3]).toContain(`Version: ${version}`);
  expect(listings[3]).toContain('OpConstant %float 2.5');
});
