import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

test.each([
  [['biuld'], /no command "biuld" \(did you mean "build"\?\)/],
  [['--froce'], /no option --froce \(did you mean "--force"\?\)/],
  [['-j', 'many'], /number of jobs/],
  [['--preset', 'weeb'], /did you mean "web"/],
  [['--profile', 'low'], /no \[profile.low\]/],
  [['--plugin', 'textures'], /did you mean "texture"/],
  [['info'], /needs FILE/],
  [['build', 'extra'], /does not take "extra"/],
])('%j is wrong usage', (args, message) => {
  const { status, stdout, stderr } = createProject({ 'assets/a.txt': '' }).kiln(...args);
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
});

test('every command that the help lists has help of its own', () => {
  const project = createProject();
  const listed = project
    .kiln('--help')
    .stdout.split('Commands:')[1]
    .split('Options')[0]
    .match(/(?<=^ {2})\w+/gm);
  expect(listed).toEqual(expect.arrayContaining(['build', 'bundle', 'package', 'serve', 'worker']));
  for (const name of listed) expect(project.kiln(name, '-h').stdout).toContain(`Usage: kiln ${name}`);
});

test('options work on either side of the command, and only results go to standard output', () => {
  const project = createProject({ 'assets/a.txt': '' });
  expect(project.kiln()).toMatchObject({ stdout: '', stderr: expect.stringMatching(/^1 cooked in [\d.]+ s\n$/) });
  expect(project.kiln('-q', '--json', '-j', '1', 'build')).toMatchObject({
    stdout: '{"cooked":0,"restored":0,"unchanged":1,"removed":0,"failed":0,"diagnostics":[]}\n',
    stderr: '',
  });
});

test('a build that cannot start still prints its JSON', () => {
  expect(createProject().tryBuild()).toMatchObject({
    status: 1,
    diagnostics: [{ message: expect.stringMatching(/source folder "assets" does not exist/) }],
  });
});
