// Encrypts text with ChaCha20 (RFC 8439). The browser's own ciphers are missing on a school's plain HTTP,
// and answer too late for a page that is closing. This hides a text; it does not show whether it was altered.

const NONCE_BYTES = 12;
const BLOCK_BYTES = 64;
const CHUNK_BYTES = 8192;
const CONSTANT = new TextEncoder().encode("expand 32-byte k");

const wordsOf = (bytes) => {
  const view = new DataView(Uint8Array.from(bytes).buffer);
  return Array.from({ length: bytes.length / 4 }, (_, index) => view.getUint32(4 * index, true));
};

function mix(x, sum, addend, turned, bits) {
  x[sum] += x[addend];
  const word = x[turned] ^ x[sum];
  x[turned] = (word << bits) | (word >>> (32 - bits));
}

function quarterRound(x, a, b, c, d) {
  mix(x, a, b, d, 16);
  mix(x, c, d, b, 12);
  mix(x, a, b, d, 8);
  mix(x, c, d, b, 7);
}

/** Encrypts or decrypts in place. The key is 64 hexadecimal digits. */
export function chacha20(key, nonce, bytes) {
  const keyBytes = key.match(/../g).map((pair) => parseInt(pair, 16));
  const state = Int32Array.of(...wordsOf(CONSTANT), ...wordsOf(keyBytes), 1, ...wordsOf(nonce));
  const x = new Int32Array(16);
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES, state[12]++) {
    x.set(state);
    for (let round = 0; round < 10; round++) {
      for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
      for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + ((i + 1) % 4), 8 + ((i + 2) % 4), 12 + ((i + 3) % 4));
    }
    for (let i = 0; i < BLOCK_BYTES && start + i < bytes.length; i++) {
      bytes[start + i] ^= (x[i >> 2] + state[i >> 2]) >>> (8 * (i % 4));
    }
  }
  return bytes;
}

export function encrypt(key, text) {
  const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const bytes = chacha20(key, nonce, new TextEncoder().encode(text));
  let binary = String.fromCharCode.apply(null, nonce);
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    binary += String.fromCharCode.apply(null, bytes.subarray(start, start + CHUNK_BYTES));
  }
  return btoa(binary);
}

export function decrypt(key, encrypted) {
  const bytes = Uint8Array.from(atob(encrypted), (letter) => letter.charCodeAt(0));
  return new TextDecoder().decode(chacha20(key, bytes.subarray(0, NONCE_BYTES), bytes.subarray(NONCE_BYTES)));
}
