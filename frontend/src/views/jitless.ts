// Zod tries eval as it builds a schema, which the page's policy forbids. Import this ahead of any schema.

import { config } from "zod/v4/core";

config({ jitless: true });
