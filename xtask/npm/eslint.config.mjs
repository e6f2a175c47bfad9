// `cargo xtask lint-js` applies this to every script in the repository.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  { rules: { "eqeqeq": "error", "no-var": "error", "prefer-const": "error", "no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  { files: ["**/*.mjs", "npm/*/bin/*.js"], languageOptions: { globals: globals.node } },
  // Oracles hand functions to a browser, and a `.js` file is part of a page.
  { files: ["**/oracles/**", "**/*.js", "npm/*/test/**"], languageOptions: { globals: globals.browser } },
  // `cargo xtask npm` checks their types, which needs the built modules.
  ...typescript.config({ files: ["npm/*/src/**/*.ts"], ignores: ["**/generated/**"], extends: [typescript.configs.recommended] }),
];
