import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "**/dist/", "**/build/", "clients/"] },
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }], "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["engine/rulewright/frontends/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["web/**", "tests/**"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    // These files are joined into one scope with the translated rules, so only tsc can tell which names exist.
    files: ["engine/rulewright/analysis/fights/javascript/runtime/**"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], "prefer-const": "off" },
  },
];
