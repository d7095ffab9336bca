// Runs every public static method of every class whose name ends in Tests, on the bundles in the given folder.

using System.Reflection;
using Ledger.Tests;

Scene.Folder = args[0];
MethodInfo[] tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .ToArray();
int failures = 0;
foreach (MethodInfo test in tests)
{
    try
    {
        test.Invoke(null, null);
    }
    catch (TargetInvocationException thrown)
    {
        failures++;
        Console.Error.WriteLine($"FAILED {test.Name}: {thrown.InnerException}");
    }
}
Console.WriteLine($"C#: {tests.Length} tests, {failures} failed, with Ledger {Ledger.Bundle.LibraryVersion}");
return failures == 0 && tests.Length > 0 ? 0 : 1;
