import js from "@eslint/js";
import globals from "globals";

const htmlSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...htmlSinks.map((property) => ({ property, message: "Use h() instead." })),
      ],
      "prefer-const": "error",
    },
  },
  // `cm install` joins plugin_start.js and an agent's plugin.js into one file.
  {
    files: ["agents/plugin_start.js"],
    languageOptions: { globals: { ...globals.node, WIRING: "readonly" } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^standingText$" }] },
  },
  {
    files: ["agents/*/plugin.js"],
    languageOptions: { globals: { cm: "readonly", hook: "readonly", standingText: "readonly", starts: "readonly" } },
  },
];
