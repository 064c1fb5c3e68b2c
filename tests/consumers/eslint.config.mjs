// For all JavaScript in the repository. It lies here because its packages do.
import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['build/', 'testdata/'] },
    js.configs.recommended,
    { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
    { files: ['src/record/*.js'], languageOptions: { globals: globals.node, sourceType: 'commonjs' } },
    { files: ['src/render/{html,live}/*.js'], languageOptions: { globals: globals.browser } },
];
