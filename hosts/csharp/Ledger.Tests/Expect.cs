using System.Runtime.CompilerServices;

namespace Ledger.Tests;

internal static class Expect
{
    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "") =>
        Equal(true, holds, text);

    public static void Equal<T>(T expected, T actual, [CallerArgumentExpression(nameof(actual))] string text = "")
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidOperationException($"{text} is {actual}, not {expected}");
        }
    }

    public static void Items<T>(T[] expected, IEnumerable<T> actual) =>
        That(expected.SequenceEqual(actual), $"[{string.Join(", ", actual)}] = [{string.Join(", ", expected)}]");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(LedgerError error, string words, Action action)
    {
        LedgerException thrown = Throws<LedgerException>(action);
        Equal(error, thrown.Error);
        That(thrown.Message.Contains(words, StringComparison.Ordinal), $"'{thrown.Message}' has '{words}'");
    }
}
