public class Counter {
    private int count;

    synchronized void add() { count++; }

    int get() { return count; }

    public static void main(String[] args) throws Exception {
        Counter counter = new Counter();
        new Thread(counter::add, "adder").start();
        Thread.sleep(200);
        System.out.println(counter.get());
    }
}
