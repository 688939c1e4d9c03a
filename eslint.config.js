import js from "@eslint/js";
import globals from "globals";

const unchecked = ["amend", "builder", "page", "table"];

export default [
  { ignores: [".venv", ...unchecked.map((name) => `src/kiai/web/static/${name}.js`)] },
  js.configs.recommended,
  {
    files: ["src/**/*.js"],
    // The syntax that Safari 15 reads.
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
  },
];
