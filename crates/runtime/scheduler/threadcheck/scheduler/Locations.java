package threadcheck.scheduler;

/** The locations of one schedule, by their object's identity and their key. */
final class Locations {
    /** Each takes about 150 bytes. */
    private static final int MOST = 4_000_000;

    private Location[] buckets = new Location[256];
    private int size;

    Location of(Actor me, Object owner, long key) {
        int hash = Identities.of(me, owner) * 31 + (int) key * 0x9E3779B9;
        hash ^= hash >>> 15;
        int bucket = hash & buckets.length - 1;
        for (Location known = buckets[bucket]; known != null; known = known.nextInBucket) {
            if (known.owner == owner && known.key == key) {
                return known;
            }
        }
        Location added = new Location(owner, key, hash);
        added.nextInBucket = buckets[bucket];
        buckets[bucket] = added;
        if (++size == MOST) {
            me.run.giveUp("a schedule uses more than " + MOST + " fields and elements", me);
        } else if (size > buckets.length) {
            grow();
        }
        return added;
    }

    private void grow() {
        Location[] old = buckets;
        buckets = new Location[4 * old.length];
        for (Location first : old) {
            for (Location moved = first, next; moved != null; moved = next) {
                next = moved.nextInBucket;
                int bucket = moved.hash & buckets.length - 1;
                moved.nextInBucket = buckets[bucket];
                buckets[bucket] = moved;
            }
        }
    }
}
