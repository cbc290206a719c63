import java.util.*;

/** Runs an example on small inputs, and throws if it breaks what its annotations state. */
public final class Drivers implements Runnable {
    private final String name;
    private final Random random = new Random(1);
    private final List<Object> model = new ArrayList<>();

    public Drivers(String name) {
        this.name = name;
    }

    private static void check(boolean holds) {
        if (!holds) throw new AssertionError();
    }

    /** A class stands for its static fields. */
    private static Object get(Object object, String field) {
        try {
            java.lang.reflect.Field found = (object instanceof Class ? (Class<?>) object : object.getClass()).getDeclaredField(field);
            found.setAccessible(true);
            return found.get(object);
        } catch (ReflectiveOperationException missing) {
            throw new VerifyError(missing.toString());
        }
    }

    /** The nodes of a list or tree, of which none may come twice. */
    private static List<Object> reach(Object root, String... fields) {
        List<Object> all = new ArrayList<>(root == null ? List.of() : List.of(root));
        for (int at = 0; at < all.size(); at++) {
            for (String field : fields) {
                Object next = get(all.get(at), field);
                check(!all.contains(next));
                if (next != null) all.add(next);
            }
        }
        return all;
    }

    private List<Object> checkContent(Object root, String... fields) {
        List<Object> nodes = reach(root, fields);
        check(new HashSet<>(nodes).equals(new HashSet<>(model)));
        return nodes;
    }

    private void added(Object node) {
        check(node != null && !model.contains(node));
        model.add(node);
    }

    private Object any() {
        return model.get(random.nextInt(model.size()));
    }

    @Override
    public void run() {
        GrowingSet set = name.equals("GrowingSet") ? new GrowingSet() : null;
        Trail trail = new Trail();
        for (int step = 0; step < 60; step++) {
            Integer value = random.nextInt(6);
            boolean adds = model.isEmpty() || model.size() < 6 && random.nextBoolean();
            switch (name) {
                case "GrowingSet" -> {
                    if (!adds) set.remove(value);
                    if (!adds) model.removeAll(List.of(value));
                    else if (set.add(value)) model.add(value);
                    for (Integer other = 0; other < 6; other++) check(set.contains(other) == model.contains(other));
                }
                case "Trail" -> {
                    check(trail.contains(value) == model.contains(value));
                    trail.add(value);
                    model.add(value);
                }
                case "Field", "Game" -> play();
                case "Pool" -> lend(adds, step);
                case "Worker" -> {
                    Worker.work(value);
                    Object spare = get(Pool.class, "spare");
                    check(spare == null || get(spare, "state").equals(1));
                }
                case "Singly" -> singly(adds);
                case "Doubly" -> doubly(adds);
                case "Tree" -> {
                    added(Tree.insert(value));
                    for (Object node : checkContent(get(Tree.class, "root"), "left", "right")) {
                        Object parent = get(node, "parent");
                        check(parent == null ? node == get(Tree.class, "root") : get(parent, "left") == node || get(parent, "right") == node);
                    }
                }
                default -> {
                    added(Skipping.insert(value, random.nextBoolean()));
                    List<Object> nodes = checkContent(get(Skipping.class, "first"), "next");
                    nodes.forEach(node -> check(get(node, "express") == null || nodes.indexOf(get(node, "express")) > nodes.indexOf(node)));
                }
            }
        }
    }

    private void play() {
        Field.Cell cell = random.nextBoolean() ? Game.deal(random.nextInt(3)) : Field.lay(false);
        check(get(cell, "state").toString().equals("COVERED"));
        for (int toggles = random.nextInt(3); toggles > 0; toggles--) Field.toggle(cell);
        check(Field.isFlagged(cell) == get(cell, "state").toString().equals("FLAGGED"));
        if (!(Boolean) get(Game.class, "isLost")) {
            Game.click(cell);
            check(get(cell, "state").toString().equals("OPENED") && !Field.isFlagged(cell) && get(Game.class, "isLost").equals(get(cell, "isMined")));
        }
        Field.Cell mine = Field.lay(true);
        check(Field.open(mine));
    }

    private void lend(boolean lends, int step) {
        if (step == 50) {
            Object spare = get(Pool.class, "spare");
            Pool.stop();
            check((spare == null || get(spare, "state").equals(3)) && get(Pool.class, "spare") == null && (Boolean) get(Pool.class, "isStopped"));
        } else if (lends && step < 50) {
            added(Pool.lend());
            check(get(Pool.class, "spare") == null);
        } else if (!model.isEmpty()) {
            Object returned = model.remove(0);
            Pool.takeBack((Pool.Connection) returned);
            check(get(returned, "state").equals(get(Pool.class, "spare") == returned ? 1 : 3));
        }
        model.forEach(busy -> check(get(busy, "state").equals(2)));
    }

    private void singly(boolean adds) {
        Object node = adds ? Singly.add() : any();
        if (adds) added(node);
        else Singly.remove((Singly.Node) node);
        if (!adds) model.remove(node);
        check(Singly.contains((Singly.Node) node) == adds);
        if (random.nextBoolean()) Singly.reverse();
        checkContent(get(Singly.class, "first"), "next").forEach(each -> check(Singly.contains((Singly.Node) each)));
    }

    private void doubly(boolean adds) {
        if (random.nextInt(3) == 0) {
            Doubly.rewind();
            checkContent(get(Doubly.class, "cursor"), "next");
        }
        Set<Object> ahead = new HashSet<>(reach(get(Doubly.class, "cursor"), "next"));
        check(Doubly.hasNext() != ahead.isEmpty());
        if (!ahead.isEmpty()) check(ahead.remove(Doubly.next()));
        Object node = adds ? Doubly.add() : any();
        if (adds) added(node);
        else Doubly.remove((Doubly.Node) node);
        if (!adds) check(model.remove(node) | ahead.remove(node) && get(node, "previous") == null);
        check(ahead.equals(new HashSet<>(reach(get(Doubly.class, "cursor"), "next"))));
        List<Object> nodes = checkContent(get(Doubly.class, "first"), "next");
        for (int at = 0; at < nodes.size(); at++) check(get(nodes.get(at), "previous") == (at == 0 ? null : nodes.get(at - 1)));
    }
}
