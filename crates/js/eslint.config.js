import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["dist", "src/generated", "src/schema.ts"] }, typescript.configs.strict);
