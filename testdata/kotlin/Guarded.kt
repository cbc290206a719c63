// Guarded properties, for `verify`.
import java.util.concurrent.locks.ReentrantLock
import java.util.concurrent.locks.ReentrantReadWriteLock
import kotlin.concurrent.read
import kotlin.concurrent.thread
import kotlin.concurrent.withLock
import kotlin.concurrent.write

@Target(AnnotationTarget.FIELD, AnnotationTarget.FUNCTION)
annotation class GuardedBy(val value: String)

class Stock {
    private val lock = ReentrantLock()
    private val table = ReentrantReadWriteLock()

    @GuardedBy("this") private var count = 0
    @GuardedBy("lock") private var sold = 0
    @GuardedBy("table") private var price = 0

    @Synchronized fun add() { count++ }
    fun addAll(amounts: List<Int>) = synchronized(this) { amounts.forEach { count += it } }
    fun peek() = count // refuted: the read of Stock.count

    fun sell(amount: Int = 1) = lock.withLock { record(amount) }
    @GuardedBy("lock") private fun record(amount: Int) { sold += amount }
    fun giveAway() = record(1) // refuted: Stock.record(int)

    fun quote() = table.read { price }
    fun raise() = table.write { price++ }
    fun cheat() = table.read { price = 0 } // refuted: the write of Stock.price

    fun later() { thread { count = 0 } } // refuted: the write of Stock.count

    companion object {
        @GuardedBy("Stock.class") private var made = 0

        fun note() = synchronized(Stock::class.java) { made++ }
    }
}
