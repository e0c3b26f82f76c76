// Reads what report/packing.py writes.
async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const squeezed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) squeezed[i] = text.charCodeAt(i);
  const inflater = new DecompressionStream("deflate"), writer = inflater.writable.getWriter();
  writer.write(squeezed);
  writer.close();
  const buffer = await new Response(inflater.readable).arrayBuffer();
  const size = new DataView(buffer).getUint32(0), body = new Uint8Array(buffer, 4 + size);

  function numbers({ start, length, width, scale }) {
    const whole = new Int32Array(length);
    for (let rank = 0; rank < width; rank++) {
      for (let i = 0; i < length; i++) whole[i] |= body[start + rank * length + i] << (8 * rank);
    }
    const values = scale ? new Float64Array(length) : whole;
    for (let i = 0; i < length; i++) values[i] = ((whole[i] >>> 1) ^ -(whole[i] & 1)) / (scale ?? 1);
    return values;
  }

  // A matrix becomes a function that gives a row's [column, value] pairs.
  function matrix(stored) {
    const [counts, columns, values] = [stored.counts, stored.steps, stored.values].map(numbers);
    const starts = [0];
    for (const count of counts) starts.push(starts.at(-1) + count);
    for (let i = 1; i < columns.length; i++) columns[i] = (columns[i - 1] + columns[i]) % stored.width;
    return (row) => range(counts[row]).map((i) => [columns[starts[row] + i], values[starts[row] + i]]);
  }

  function revived(value) {
    if (value?.$) return value.$ === "sparse" ? matrix(value) : numbers(value);
    if (value && typeof value === "object") {
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) value[key] = revived(value[key]);
    }
    return value;
  }

  return revived(JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, size))));
}
