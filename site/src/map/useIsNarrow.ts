import { useEffect, useState } from "preact/hooks";

/** Below this width the nine columns of the map would be too small to read. */
const narrowWindow = "(width < 1040px)";

export function useIsNarrow() {
  const [query] = useState(() => matchMedia(narrowWindow));
  const [isNarrow, setIsNarrow] = useState(query.matches);
  useEffect(() => {
    const update = () => setIsNarrow(query.matches);
    query.addEventListener("change", update);
    return () => query.removeEventListener("change", update);
  }, []);
  return isNarrow;
}
