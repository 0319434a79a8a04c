import { writeFileSync } from 'node:fs';
import { storePackages } from './store-packages';

for (const [name, zip] of Object.entries(storePackages())) {
  const path = `.output/${name}`;
  writeFileSync(path, await zip.generateAsync({ type: 'uint8array', compression: 'DEFLATE' }));
  console.log(path);
}
