// Prints corpus/calendar.json.
import { z } from "zod";

const tools = {
  add_event: ["Put an event in the calendar.", "draft-7", z.strictObject({
    title: z.string().min(1),
    starts: z.iso.date(),
    minutes: z.number().int().positive().max(480).multipleOf(15).default(30),
    place: z.tuple([z.number(), z.string()]).describe("Floor and room.").optional(),
    link: z.url().optional(),
  })],
  update_event: ["Change an event. A null note clears it.", "draft-2020-12", z.object({
    id: z.string(),
    note: z.string().nullable().optional(),
    priority: z.literal([1, 2, 3]).optional(),
    labels: z.record(z.string(), z.boolean()).optional(),
    repeat: z.discriminatedUnion("every", [
      z.object({ every: z.literal("day") }),
      z.object({ every: z.literal("week"), on: z.enum(["mon", "wed", "fri"]) }),
    ]).optional(),
  })],
};

console.log(JSON.stringify({
  tools: Object.entries(tools).map(([name, [description, target, schema]]) =>
    ({ name, description, inputSchema: z.toJSONSchema(schema, { target, io: "input" }) })),
}, null, 2));
