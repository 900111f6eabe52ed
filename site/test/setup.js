// Serves the static site for the whole test run. The tests find its URL in the variable SITE.
import { serveSite } from "./programs.js";

export default async function setup() {
  const site = await serveSite();
  process.env.SITE = site.url;
  return () => site.stop();
}
