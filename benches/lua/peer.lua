-- The shot and the strike for LuaJIT: units are C structs through the FFI, and the math library is bound to locals.
-- Each function takes rows of numbers, and returns one function that runs a round and one that totals the damage.

local ffi = require("ffi")
local floor, max, min, random, sqrt = math.floor, math.max, math.min, math.random, math.sqrt

ffi.cdef([[
typedef struct { int32_t aim, defense, damage, health, actions; float x, y; int32_t team; } Soldier;
typedef struct { int32_t shooter, target, sight, cover; } Shot;
typedef struct {
  float strength, edge, luck, precision, crit_damage, dodge, armor;
  int32_t shield, health, stamina;
  float x, y;
  int32_t team;
} Fighter;
typedef struct { int32_t actor, target; } Strike;
]])

local function array(struct, rows)
  local items = ffi.new(struct .. "[?]", #rows)
  for index, row in ipairs(rows) do
    items[index - 1] = row
  end
  return items, #rows
end

local function damage_counter(units, count, left_in)
  local function left()
    local sum = 0
    for index = 0, count - 1 do
      sum = sum + left_in(units[index])
    end
    return sum
  end
  local at_first = left()
  return function()
    return at_first - left()
  end
end

local peer = {}

function peer.shot(unit_rows, order_rows)
  local units, count = array("Soldier", unit_rows)
  local shots, orders = array("Shot", order_rows)
  local function round()
    local done = 0
    for index = 0, orders - 1 do
      local shot = shots[index]
      local shooter, target = units[shot.shooter], units[shot.target]
      if shooter.health > 0 and target.health > 0 and shooter.team ~= target.team then
        local dx, dy = shooter.x - target.x, shooter.y - target.y
        local distance = sqrt(dx * dx + dy * dy)
        if distance <= 9 and shot.sight > 0 and shooter.actions >= 1 then
          shooter.actions = shooter.actions - 1
          local hit = shooter.aim - target.defense - 20 * shot.cover - 4 * max(0, distance - 4)
          local roll = floor(random() * 100)
          if roll < hit then
            target.health = max(0, target.health - shooter.damage)
          elseif roll < hit + 10 then
            target.health = max(0, target.health - floor(shooter.damage * 0.5))
          end
          done = done + 1
        end
      end
    end
    return done
  end
  return round, damage_counter(units, count, function(unit)
    return unit.health
  end)
end

function peer.strike(unit_rows, order_rows)
  local units, count = array("Fighter", unit_rows)
  local strikes, orders = array("Strike", order_rows)
  local function round()
    local done = 0
    for index = 0, orders - 1 do
      local strike = strikes[index]
      local actor, target = units[strike.actor], units[strike.target]
      local dx, dy = actor.x - target.x, actor.y - target.y
      local is_fit = actor.health > 0 and target.health > 0 and actor.team ~= target.team
      if is_fit and dx * dx + dy * dy <= 81 and actor.stamina >= 2 then
        actor.stamina = actor.stamina - 2
        done = done + 1
        local amount = (floor(random() * 6) + floor(random() * 6) + 2 + actor.strength) * actor.edge
        local roll = floor(random() * 100)
        if roll < actor.luck * actor.precision then
          amount = amount * actor.crit_damage
        elseif roll >= 90 - target.dodge then
          amount = 0
        end
        amount = floor(amount * 100 / (100 + target.armor))
        local absorbed = min(amount, target.shield)
        target.shield = target.shield - absorbed
        target.health = max(0, target.health - (amount - absorbed))
      end
    end
    return done
  end
  return round, damage_counter(units, count, function(unit)
    return unit.shield + unit.health
  end)
end

return peer
